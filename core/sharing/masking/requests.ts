// Each message of a conversation is edited and written out once, however many requests repeat it.

import { isObject } from "../../util/json";
import { remembered } from "../../util/memo";
import { parseRepeated } from "../../util/repeated-json";
import { editFields, editJson } from "../../util/secrets/json";
import type { Editor } from "../../util/secrets/vocabulary";

const COMMA = Buffer.from(",");

/** A value that is JSON already. */
class Written {
  constructor(readonly parts: Buffer[]) {}
}

const jsonOf = (value: unknown): Buffer => Buffer.from(JSON.stringify(value));

function joined([opening, closing]: "[]" | "{}", members: Buffer[][]): Buffer[] {
  const parts: Buffer[] = [Buffer.from(`${opening}`)];
  for (const member of members) {
    if (parts.length > 1) parts.push(COMMA);
    for (const part of member) parts.push(part);
  }
  parts.push(Buffer.from(`${closing}`));
  return parts;
}

export class RequestEditor {
  /** By the field that they are in, on which their edits depend. */
  private readonly objects = new Map<string, WeakMap<object, Buffer>>();
  private readonly lastTexts = new Map<string, { text: string; json: Buffer }>();

  constructor(private readonly editor: Editor) {}

  /** The same as the JSON of `editJson`. Undefined unless the body is a JSON object. */
  edit(body: Uint8Array): Buffer | undefined {
    const value = parseRepeated(body);
    if (!value) return undefined;
    const fields = editFields(value, this.editor, "", (own, _editor, field = "") =>
      Array.isArray(own)
        ? new Written(
            joined(
              "[]",
              own.map((item) => [this.write(item, field)]),
            ),
          )
        : new Written([this.write(own, field)]),
    );
    const members = Object.entries(fields).map(([name, own]) => [
      Buffer.from(`${JSON.stringify(name)}:`),
      ...(own instanceof Written ? own.parts : [jsonOf(own)]),
    ]);
    return Buffer.concat(joined("{}", members));
  }

  private write(value: unknown, field: string): Buffer {
    const write = (): Buffer => jsonOf(editJson(value, this.editor, field));
    if (isObject(value))
      return remembered(
        remembered(this.objects, field, () => new WeakMap<object, Buffer>()),
        value,
        write,
      );
    if (typeof value !== "string") return write();
    const last = this.lastTexts.get(field);
    const json = last?.text === value ? last.json : write();
    this.lastTexts.set(field, { text: value, json });
    return json;
  }
}
