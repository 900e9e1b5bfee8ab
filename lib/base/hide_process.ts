// Takes the global `process` away as this module loads. Only `lezer.ts` may import it, and says why.
const descriptor = Object.getOwnPropertyDescriptor(globalThis, "process")!;
Reflect.deleteProperty(globalThis, "process");

/** Puts `process` back. */
export function restoreProcess(): void {
  Object.defineProperty(globalThis, "process", descriptor);
}
