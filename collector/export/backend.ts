// Where an export goes, from the flags and the standard variables.

import { lookup } from "node:dns/promises";
import { validateHeaderName, validateHeaderValue } from "node:http";
import { BlockList } from "node:net";
import { unescape as unescapeUrl } from "node:querystring";
import { urlToHttpOptions } from "node:url";
import { digest } from "../../core/util/digest";
import { displayUrl, parseHttpUrl } from "../http/upstream";
import type { Environment } from "../system/home";

/** Plain data, for a worker. It may hold secrets, so it is never stored or printed. */
export interface Backend {
  url: string;
  protocol: "http/protobuf" | "http/json";
  headers: Record<string, string>;
  withContent: boolean;
}

export interface BackendOptions {
  header?: string[];
  protocol?: string;
  content?: boolean;
}

const LOOKUP_MS = 1000;

const THIS_MACHINE = new BlockList();
THIS_MACHINE.addSubnet("127.0.0.0", 8);
THIS_MACHINE.addAddress("0.0.0.0");
THIS_MACHINE.addSubnet("::", 127, "ipv6");

function parseHeader(pair: string, from: string, decode = (value: string): string => value): [string, string] {
  const [, name = "", written = ""] = pair.match(/^([^=:]*)[=:](.*)$/s) ?? [];
  const value = decode(written.trim());
  try {
    validateHeaderName(name.trim());
    validateHeaderValue(name.trim(), value);
  } catch {
    throw new Error(`${from} takes NAME=VALUE, with only the characters that a header may have.`);
  }
  return [name.trim().toLowerCase(), value];
}

/** Throws where something is malformed, without repeating it. */
export function backendAt(address: string, flag: string, options: BackendOptions, env: Environment): Backend {
  const url = parseHttpUrl(address, flag);
  if (!/\/(traces?(\/otlp)?)\/?$/.test(url.pathname)) url.pathname = `${url.pathname.replace(/\/$/, "")}/v1/traces`;
  const given = ["OTEL_EXPORTER_OTLP_HEADERS", "OTEL_EXPORTER_OTLP_TRACES_HEADERS"].flatMap((name) =>
    (env[name] ?? "")
      .split(",")
      .filter((pair) => pair.trim())
      .map((pair) => parseHeader(pair, name, unescapeUrl)),
  );
  const flagged = (options.header ?? []).map((pair) => parseHeader(pair, "--header"));
  // The variables may say `grpc` for the sake of other programs. The address given here is an HTTP one all the same.
  const asked = options.protocol ?? (env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL || env.OTEL_EXPORTER_OTLP_PROTOCOL);
  return {
    url: url.href,
    protocol: asked?.trim() === "http/json" ? "http/json" : "http/protobuf",
    headers: Object.fromEntries([...given, ...flagged]),
    withContent: options.content ?? false,
  };
}

export const backendId = ({ url }: Backend): string => digest(displayUrl(new URL(url)));

/** Whether the backend is one of these ports of this machine, by whatever name. */
export async function isOwnAddress({ url }: Backend, ports: number[]): Promise<boolean> {
  const { protocol, hostname, port } = urlToHttpOptions(new URL(url));
  if (!ports.includes(Number(port ?? (protocol === "https:" ? 443 : 80)))) return false;
  if (/(^|\.)localhost\.?$/.test(hostname ?? "")) return true;
  const timeout = new Promise<[]>((resolve) => setTimeout(resolve, LOOKUP_MS, []).unref());
  const found = await Promise.race([lookup(hostname ?? "", { all: true }).catch(() => []), timeout]);
  return found.some(({ address, family }) => THIS_MACHINE.check(address, family === 6 ? "ipv6" : "ipv4"));
}
