/** How far Reins is with the sessions that wait their turn. */
export interface BacklogProgress {
  /** Only at `deriving` is the list whole, with its usage and cost. */
  stage: "listing" | "deriving" | "upgrading";
  /** Of the records, those that were read in full. */
  percent: number;
}
