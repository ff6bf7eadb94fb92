/** Faults whose remedy depends on the app: a program passes an option where an editor has a button. */
export type ErrorCode =
  | 'ENDLESS_FORMULA'
  | 'ENDLESS_SHAPE'
  | 'ENDLESS_TERRAIN'
  | 'NOT_LOADED'
  | 'NOT_PIXEL_ART'
  | 'STREAMED_WORLD'
  | 'TOO_LARGE_TO_WRITE';

interface ErrorDetails extends ErrorOptions {
  readonly code?: ErrorCode;
  readonly advice?: string;
}

/** A fault in the input or the machine, not in Isolith. Its message names the cause and is fit to show to a user. */
export class IsolithError extends Error {
  override name = 'IsolithError';
  declare readonly code?: ErrorCode;
  /** The end of the message, where it tells a program or a command line what to do about the `code`. */
  declare readonly advice?: string;

  constructor(fault: string, details: ErrorDetails = {}) {
    const { code, advice } = details;
    super(advice ? `${fault} ${advice}` : fault, details);
    if (code) Object.assign(this, { code, advice });
  }
}

/** `what` is an asset that a scene names, such as `The font "a.ttf"`. */
export const notLoaded = (what: string): IsolithError =>
  new IsolithError(`${what} has not been loaded.`, {
    code: 'NOT_LOADED',
    advice: 'Open the scene with load(), or call `await loadAssets(scene)` first.',
  });

export const tooLargeToWrite = (fault: string): IsolithError =>
  new IsolithError(fault, { code: 'TOO_LARGE_TO_WRITE', advice: 'Ask for less detail, or give bounds.' });

/** Options that cannot work, whatever the files hold. The command line reports it as bad usage. */
export class OptionError extends IsolithError {
  override name = 'OptionError';
}

export type KeyPath = readonly (string | number)[];

/** A place in a scene's text. Lines and columns count from 1; `offset` and `length` are in UTF-16 units. */
export interface TextLocation {
  readonly file?: string;
  readonly line: number;
  readonly column: number;
  readonly offset: number;
  readonly length: number;
}

/** A mistake within the formula or WGSL of a custom shape or warp. Its line and column count from 1 in that text. */
export interface CodeFault {
  readonly reason: string;
  readonly line: number;
  readonly column: number;
}

const pathText = (path: KeyPath): string =>
  path.map((key, index) => (typeof key === 'number' ? `[${key}]` : index > 0 ? `.${key}` : key)).join('');

/** A fault in a scene, with where it is. */
export class SceneError extends IsolithError {
  /** What is wrong, without the place. */
  readonly reason: string;
  /** The keys and indices that lead to it. */
  readonly path: KeyPath;
  /** Set when the scene came from text. */
  readonly location?: TextLocation;
  readonly codeFault?: CodeFault;

  constructor(
    reason: string,
    path: KeyPath = [],
    location?: TextLocation,
    { code, codeFault }: Partial<Pick<SceneError, 'code' | 'codeFault'>> = {},
  ) {
    const place = location && `${location.file ?? 'scene'}:${location.line}:${location.column}`;
    super([place, pathText(path), reason].filter(Boolean).join(': '), { code });
    this.reason = reason;
    this.path = path;
    this.location = location;
    this.codeFault = codeFault;
  }
}

/** A fault's path starts where it is found, and grows as the error passes out through each enclosing value. */
export const enclose = (error: unknown, ...keys: KeyPath): unknown =>
  error instanceof SceneError ? new SceneError(error.reason, [...keys, ...error.path], undefined, error) : error;

/** Runs `work` on the value at `keys`. */
export function within<Result>(keys: KeyPath, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw enclose(error, ...keys);
  }
}

/** For work whose failure means only that there is no answer. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
