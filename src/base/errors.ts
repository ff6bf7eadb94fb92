/** A fault in the input or the machine, not in Isolith. Its message names the cause and is fit to show to a user. */
export class IsolithError extends Error {
  override name = 'IsolithError';
}
