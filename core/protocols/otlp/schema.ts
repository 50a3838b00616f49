import protobuf from "protobufjs";

// The fields of the OTLP export requests that Reins reads. Protobuf skips the others, and the evidence keeps them.
const SCHEMA = `
syntax = "proto3";
message Value {
  oneof value {
    string stringValue = 1; bool boolValue = 2; int64 intValue = 3; double doubleValue = 4;
    Values arrayValue = 5; Pairs kvlistValue = 6; bytes bytesValue = 7;
  }
}
message Values { repeated Value values = 1; }
message Pair { string key = 1; Value value = 2; }
message Pairs { repeated Pair values = 1; }
message Resource { repeated Pair attributes = 1; }

message logs { repeated ResourceLogs resourceLogs = 1; }
message ResourceLogs { Resource resource = 1; repeated ScopeLogs scopeLogs = 2; }
message ScopeLogs { repeated LogRecord logRecords = 2; }
message LogRecord {
  fixed64 timeUnixNano = 1; Value body = 5; repeated Pair attributes = 6; bytes traceId = 9; bytes spanId = 10;
  fixed64 observedTimeUnixNano = 11; string eventName = 12;
}

message traces { repeated ResourceSpans resourceSpans = 1; }
message ResourceSpans { Resource resource = 1; repeated ScopeSpans scopeSpans = 2; }
message ScopeSpans { repeated Span spans = 2; }
message Span {
  bytes traceId = 1; bytes spanId = 2; bytes parentSpanId = 4; string name = 5; fixed64 startTimeUnixNano = 7;
  fixed64 endTimeUnixNano = 8; repeated Pair attributes = 9; repeated SpanEvent events = 11; SpanStatus status = 15;
}
message SpanStatus { string message = 2; int32 code = 3; }
message SpanEvent { string name = 2; repeated Pair attributes = 3; }

message metrics { repeated ResourceMetrics resourceMetrics = 1; }
message ResourceMetrics { Resource resource = 1; }

message points { repeated ResourcePoints resourceMetrics = 1; }
message ResourcePoints { repeated ScopePoints scopeMetrics = 2; }
message ScopePoints { repeated Metric metrics = 2; }
message Metric {
  Numbers gauge = 5; Numbers sum = 7; Buckets histogram = 9; Powers exponentialHistogram = 10; Numbers summary = 11;
}
message Numbers { repeated Point dataPoints = 1; message Point { repeated Pair attributes = 7; } }
message Buckets { repeated Point dataPoints = 1; message Point { repeated Pair attributes = 9; } }
message Powers { repeated Point dataPoints = 1; message Point { repeated Pair attributes = 1; } }

message Status { int32 code = 1; string message = 2; }
`;

let root: protobuf.Root | undefined;

/** An export request is named after its signal. */
export function messageType(name: "logs" | "traces" | "metrics" | "points" | "Status"): protobuf.Type {
  root ??= protobuf.parse(SCHEMA).root;
  return root.lookupType(name);
}
