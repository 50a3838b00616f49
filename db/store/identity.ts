import { randomBytes } from "node:crypto";
import { identity } from "../schema";
import { perStore, writing } from "./connection";

/** The name that marks this store's exports. */
export const storeId = perStore((store): string => {
  const known = (): string | undefined => store.select().from(identity).get()?.id;
  const make = (): string =>
    store
      .insert(identity)
      .values({ id: randomBytes(8).toString("hex") })
      .returning()
      .get().id;
  return known() ?? writing(store, () => known() ?? make());
});
