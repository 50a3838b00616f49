import { deflateRawSync, inflateRawSync } from "node:zlib";
import { customType } from "drizzle-orm/sqlite-core";

/** For long JSON that SQL never looks into. */
export const packedJson = customType<{ data: unknown; driverData: Buffer | string }>({
  dataType: () => "text",
  toDriver: (value) => deflateRawSync(JSON.stringify(value), { level: 2 }),
  fromDriver: (stored) => JSON.parse(typeof stored === "string" ? stored : inflateRawSync(stored).toString()),
});
