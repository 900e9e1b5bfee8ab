/** A command whose success is evidence. */
export interface Check {
  run: string;
}

/** The checks that each act depends on. */
export interface Requirements {
  stop?: { check: string }[];
}
