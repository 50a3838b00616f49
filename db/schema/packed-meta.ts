// The headers of a request and its response are often larger than all else that is new in it, so they are packed.

import { customType } from "drizzle-orm/sqlite-core";
import type { EvidenceMeta } from "../../core/model/evidence";
import { deflateShort, inflateShort } from "./usual-words";

/** What SQL asks of an exchange stays plain. */
function toDriver(meta: EvidenceMeta): string {
  const json = JSON.stringify(meta);
  const { kind, imported } = meta;
  return kind === "exchange" ? JSON.stringify({ kind, imported, packed: deflateShort(json).toString("base64") }) : json;
}

function fromDriver(json: string): EvidenceMeta {
  const meta = JSON.parse(json);
  return meta.kind === "exchange" && meta.packed
    ? JSON.parse(inflateShort(Buffer.from(meta.packed, "base64")).toString())
    : meta;
}

export const packedMeta = customType<{ data: EvidenceMeta; driverData: string }>({
  dataType: () => "text",
  toDriver,
  fromDriver,
});
