import { IsolithError } from '../../base/errors.ts';

/** Options that cannot work, whatever the files hold. The command line reports it as bad usage. */
export class OptionError extends IsolithError {
  override name = 'OptionError';
}
