import { isRecord } from "../base/json.ts";

/** One of gatekit's handlers in a host's settings. */
export interface OwnEntry {
  /** The host's name for the event. */
  event: string;
  /** Where the item of the event's list is. */
  path: (string | number)[];
  /** That item, which may hold a matcher and other people's handlers too. */
  item: Record<string, unknown>;
  /** The handler's position in the item's own `hooks`, for hosts that nest them. */
  nested?: number;
  handler: Record<string, unknown>;
}

/** Whoever wrote it and wherever it points, a handler that may write only to `.gatekit`, or starts its hook, is gatekit's. */
function isOwn(handler: unknown): handler is Record<string, unknown> {
  return isRecord(handler) && /--allow-write=\.gatekit(?![\w./-])| \.gatekit\/hook\b/.test(JSON.stringify(handler));
}

/** Finds gatekit's handlers in parsed settings: in the lists under `hooks`, or in lists at the top. */
export function ownEntries(settings: unknown): OwnEntry[] {
  if (!isRecord(settings)) return [];
  const byEvent = isRecord(settings.hooks) ? settings.hooks : settings;
  return Object.entries(byEvent).flatMap(([key, list]) =>
    (Array.isArray(list) ? list : []).flatMap((item, index): OwnEntry[] => {
      const path = byEvent === settings ? [key, index] : ["hooks", key, index];
      const event = typeof item?.trigger === "string" ? item.trigger : key;
      if (!Array.isArray(item?.hooks)) return isOwn(item) ? [{ event, path, item, handler: item }] : [];
      return (item.hooks as unknown[]).flatMap((handler, nested) =>
        isOwn(handler) ? { event, path, item, nested, handler } : []
      );
    })
  );
}
