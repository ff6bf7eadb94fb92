import { OptionError } from '../node/batch/option-error.ts';
import { UsageError } from './usage.ts';

export const asUsage = (error: unknown): Promise<never> =>
  Promise.reject(error instanceof OptionError ? new UsageError(error.message) : error);
