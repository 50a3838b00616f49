export interface SearchParams {
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

/** Of a name that is given twice, the first value counts. */
export async function firstValues(params: SearchParams["searchParams"]): Promise<Record<string, string>> {
  return Object.fromEntries(Object.entries(await params).map(([name, value]) => [name, [value].flat()[0] ?? ""]));
}
