import { IsolithError } from '../../src/base/errors.ts';

export default (count) => {
  if (count < 0) throw new IsolithError('The count is negative.');
  return { squares: Int32Array.from({ length: count }, (_, index) => index * index) };
};
