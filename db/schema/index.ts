export * from "./derived";
export * from "./kept";
