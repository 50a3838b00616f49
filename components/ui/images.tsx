import { ImageOff, X } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { NO_IMAGE } from "@/core/util/secrets/unsearchable";
import { Button } from "./button";

function Picture({ url, name }: { url: string; name: string }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [size, setSize] = useState<string | null>();
  const isLeftOut = url.endsWith(NO_IMAGE);
  if (size === null || isLeftOut)
    return (
      <p className="flex items-center gap-1.5 rounded-md border border-dashed px-3 py-2 text-faint text-xs">
        <ImageOff size={13} /> {name} {isLeftOut ? "was left out of the export" : "cannot be read"}
      </p>
    );
  return (
    <figure className="min-w-0">
      <Button
        title="Show it in full size"
        onClick={() => dialog.current?.showModal()}
        className="grid min-h-16 min-w-16 cursor-zoom-in place-items-center overflow-hidden rounded-md border bg-panel"
      >
        <img
          src={url}
          alt={name}
          onLoad={({ currentTarget }) => setSize(`${currentTarget.naturalWidth} × ${currentTarget.naturalHeight}`)}
          onError={() => setSize(null)}
          className="max-h-64"
        />
      </Button>
      <figcaption className="h-5 pt-1 text-[11px] text-faint tabular-nums">{size}</figcaption>
      <dialog
        ref={dialog}
        closedby="any"
        aria-label={name}
        className="m-auto max-h-[94dvh] max-w-[94vw] rounded-xl border bg-page p-3 text-ink shadow-2xl backdrop:bg-black/60"
      >
        <form method="dialog" className="sticky top-0 left-0 flex items-center justify-between gap-6 pb-2">
          <span className="rounded bg-page px-1 text-soft">
            {name} · {size}
          </span>
          <button type="submit" aria-label="Close" className="control">
            <X size={14} />
          </button>
        </form>
        <img src={url} alt="" loading="lazy" className="mx-auto" />
      </dialog>
    </figure>
  );
}

/** Each is a `data:` address, so nothing is fetched. */
export function Images({ urls }: { urls: string[] | undefined }): ReactNode {
  if (!urls) return null;
  return (
    <div className="flex flex-wrap items-start gap-2">
      {urls.map((url, index) => (
        <Picture key={index} url={url} name={urls.length > 1 ? `Image ${index + 1}` : "Image"} />
      ))}
    </div>
  );
}
