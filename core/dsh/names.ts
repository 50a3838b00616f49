export const DSH = "dsh";
