import constants from './constants.wgsl';
import ray from './ray.wgsl';

export const mathSource = [constants, ray];
