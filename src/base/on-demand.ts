import { IsolithError } from './errors.ts';

/** A place for code that most programs never need, and that synchronous code uses once something has imported it. */
export class OnDemand<Code> {
  loaded: Code | undefined;

  /** `purpose` names, in the plural, what needs it. */
  constructor(private readonly purpose: string) {}

  get(): Code {
    if (this.loaded) return this.loaded;
    throw new IsolithError(`The code for ${this.purpose} loads on demand. Call \`await loadAssets(scene)\` first.`);
  }
}
