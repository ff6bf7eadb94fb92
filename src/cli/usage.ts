import { IsolithError } from '../base/errors.ts';

/** A fault in the command line itself. It ends the command with exit code 2, where other faults give 1. */
export class UsageError extends IsolithError {}
