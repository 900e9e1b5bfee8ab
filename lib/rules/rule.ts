/** A rule of the policy. */
export interface Rule {
  id: string;
}
