// Reads options as the client does.

/** The last value of an option, and the arguments without it. */
export function takeOption(args: string[], name: string): { value?: string; rest: string[] } {
  const rest: string[] = [];
  let value: string | undefined;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    if (arg === "--") return { value, rest: [...rest, ...args.slice(index)] };
    if (arg === name && index + 1 < args.length) value = args[++index];
    else if (arg.startsWith(`${name}=`)) value = arg.slice(name.length + 1);
    else rest.push(arg);
  }
  return { value, rest };
}

/** The values of a flag that takes any number of them, and may be given again. */
export function valuesOf(args: string[], names: string[]): string[] {
  let isTaking = false;
  return args.flatMap((arg) => {
    if (!arg.startsWith("-")) return isTaking ? [arg] : [];
    const [name = "", ...value] = arg.split("=");
    isTaking = names.includes(name) && value.length === 0;
    return names.includes(name) && value.length > 0 ? [value.join("=")] : [];
  });
}
