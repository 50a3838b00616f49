/** How each shell sets a variable to a literal value. */
export const SHELLS = {
  sh: (name: string, value: string): string => `export ${name}='${value.replaceAll("'", "'\\''")}'`,
  fish: (name: string, value: string): string => `set -gx ${name} '${value.replace(/['\\]/g, "\\$&")}'`,
  powershell: (name: string, value: string): string => `$env:${name} = '${value.replace(/['\u2018-\u201b]/g, "$&$&")}'`,
};
