// Each message of a conversation is edited and written out once, however many requests repeat it.

import { isObject } from "../../util/json";
import { remembered } from "../../util/memo";
import { parseRepeated } from "../../util/repeated-json";
import { editFields, editJson } from "../../util/secrets/json";
import type { Editor } from "../../util/secrets/vocabulary";

const COMMA = Buffer.from(",");

/** A list, as the JSON of its items. */
class Written {
  constructor(readonly items: Buffer[]) {}
}

export class RequestEditor {
  /** By the field that they are listed in, on which their edits depend. */
  private readonly written = new Map<string, WeakMap<object, Buffer>>();

  constructor(private readonly editor: Editor) {}

  /** The same as the JSON of `editJson`. Undefined unless the body is a JSON object. */
  edit(body: Uint8Array): Buffer | undefined {
    const value = parseRepeated(body);
    if (!value) return undefined;
    const fields = editFields(value, this.editor, "", (own, editor, field = "") =>
      Array.isArray(own) ? new Written(own.map((item) => this.write(item, field))) : editJson(own, editor, field),
    );
    const parts: Buffer[] = [Buffer.from("{")];
    for (const [index, [name, own]] of Object.entries(fields).entries()) {
      const isList = own instanceof Written;
      parts.push(Buffer.from(`${index > 0 ? "," : ""}${JSON.stringify(name)}:${isList ? "[" : JSON.stringify(own)}`));
      if (!isList) continue;
      for (const [place, item] of own.items.entries()) parts.push(...(place > 0 ? [COMMA, item] : [item]));
      parts.push(Buffer.from("]"));
    }
    return Buffer.concat([...parts, Buffer.from("}")]);
  }

  private write(item: unknown, field: string): Buffer {
    const write = (): Buffer => Buffer.from(JSON.stringify(editJson(item, this.editor, field)));
    const known = remembered(this.written, field, () => new WeakMap<object, Buffer>());
    return isObject(item) ? remembered(known, item, write) : write();
  }
}
