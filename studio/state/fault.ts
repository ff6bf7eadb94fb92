import type { SceneError } from 'isolith';

/** An error as plain data, which is how workers and the server send one. */
export interface Fault extends Partial<Pick<SceneError, 'code' | 'advice' | 'reason' | 'path' | 'location'>> {
  readonly message: string;
  readonly cause?: Fault;
}

export function faultOf(error: unknown): Fault {
  const { message = String(error), cause, code, advice, reason, path, location } = Object(error);
  return { message, cause: cause === undefined ? undefined : faultOf(cause), code, advice, reason, path, location };
}
