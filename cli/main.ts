#!/usr/bin/env node

// The descriptors are listed before anything else loads, since an import of node:process makes Node open more.
import "./input/descriptors";

await import("./program");
