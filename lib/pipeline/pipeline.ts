/** Steps that must happen in order. */
export interface Pipeline {
  steps: { id: string }[];
}
