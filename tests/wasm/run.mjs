// Calls every function that a WebAssembly module exports. Usage: node run.mjs MODULE.wasm
import assert from "node:assert";
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const checks = Object.entries(instance.exports).filter(([, value]) => value instanceof Function);
assert(checks.length > 0, "the module exports no function");
for (const [name, check] of checks) {
  process.stdout.write(`${name} ... `);
  check();
  console.log("ok");
}
