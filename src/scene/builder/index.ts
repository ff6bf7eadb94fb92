export { Model, type NodeOptions } from './model.ts';
export * from './nodes.ts';
export * from './shapes.ts';
