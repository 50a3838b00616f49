import { Search } from "lucide-react";
import Form from "next/form";
import type { ReactNode } from "react";

interface QueryFormProps {
  /** The page that gets the text as `q`. */
  action: string;
  text: string;
  label: string;
  placeholder: string;
  submit: string;
  /** Further fields. */
  children?: ReactNode;
}

export function QueryForm({ action, text, label, placeholder, submit, children }: QueryFormProps): ReactNode {
  return (
    <Form action={action} className="flex gap-2">
      <label className="control h-9 flex-1 px-3 text-sm focus-within:border-accent">
        <Search size={15} />
        <input
          type="search"
          name="q"
          defaultValue={text}
          // biome-ignore lint/a11y/noAutofocus: typing is all there is to do on the empty page
          autoFocus={text === ""}
          aria-label={label}
          placeholder={placeholder}
          className="min-w-0 flex-1 text-ink outline-none"
        />
      </label>
      {children}
      <button type="submit" className="control h-9 px-4">
        {submit}
      </button>
    </Form>
  );
}
