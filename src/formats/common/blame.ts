import { IsolithError, SceneError } from '../../base/errors.ts';

/** Puts a file's path in front of a fault in it. */
export function blame(error: unknown, path: string): unknown {
  if (error instanceof SceneError && error.location && !error.location.file) {
    return new SceneError(error.reason, error.path, { ...error.location, file: path }, error);
  }
  if (!(error instanceof IsolithError)) return error;
  const { message, code, advice } = error;
  const fault = advice ? message.slice(0, -advice.length - 1) : message;
  return new IsolithError(`${path}: ${fault}`, { cause: error, code, advice });
}

/** Runs `work` on the file at `path`. */
export const blaming = <Result>(path: string, work: () => Promise<Result>): Promise<Result> =>
  work().catch((error) => Promise.reject(blame(error, path)));
