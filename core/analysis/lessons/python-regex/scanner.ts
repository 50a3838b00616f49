/** Steps through a pattern. */
export class Scanner {
  private position = 0;

  constructor(private readonly source: string) {}

  get rest(): string {
    return this.source.slice(this.position);
  }

  /** Passes over what `expected`, which is anchored, matches here. */
  take(expected: RegExp): RegExpMatchArray | undefined {
    const found = this.rest.match(expected) ?? undefined;
    this.position += found?.[0].length ?? 0;
    return found;
  }

  character(): string {
    return this.take(/^./su)?.[0] ?? this.fail("it ends too early");
  }

  fail(cause: string): never {
    throw new Error(`${cause}, at character ${this.position}`);
  }
}
