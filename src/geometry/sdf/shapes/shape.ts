import type * as z from 'zod/mini';
import { defaultsOf } from '../../../base/fields.ts';
import type { WgslModule } from '../../../device/program.ts';
import type { Bounds } from '../../../math/bounds.ts';
import type { Vec3 } from '../../../math/vector.ts';

/** A shape's parameters as written in a node, where each may be left to its default. */
export type ShapeParameters<Fields extends z.core.$ZodShape> = {
  readonly [Key in keyof Fields]?: Exclude<z.output<Fields[Key]>, undefined>;
};

export type Values<Fields extends z.core.$ZodShape> = Required<ShapeParameters<Fields>>;

/** What shapes and modifiers have in common. */
export interface Described<Type extends string, Fields extends z.core.$ZodShape> {
  readonly type: Type;
  readonly description: string;
  /** Node keys, made with `optional` so that they carry their documentation and defaults. */
  readonly fields: Fields;
  readonly defaults: Readonly<Record<string, unknown>>;
}

/** A primitive: its documented parameters and one formula. The schema, the kernels and Studio derive from it. */
export interface Shape<Type extends string = string, Fields extends z.core.$ZodShape = z.core.$ZodShape>
  extends Described<Type, Fields> {
  /** The keys that its builder function takes in order, before the options. Without it, none is generated. */
  readonly positional?: readonly string[];
  /**
   * The formula, in the shape's own space: `fn <type>Distance(p: vec3f, size: vec4f) -> f32`, which must be 1-Lipschitz.
   * A shape with `data` takes `data: u32`, the block's address in the pool, in place of `size`.
   */
  readonly source: WgslModule;
  /**
   * Spares finite differences. The source declares `fn <type>Sample`, which takes the same and returns a vec4f of the
   * gradient and the distance. A `cheap` one stands in for `<type>Distance`; a `costly` one is called only when needed.
   */
  readonly gradient?: 'cheap' | 'costly';
  /** The same formula as a `Core` of core.wgsl, if it is one: a WGSL expression of `size`. */
  readonly core?: string;
  /** Whether the formula is a convex function. With a gradient, that lets rays take much longer steps. */
  readonly convex?: boolean;
  /**
   * Lets rays take longer steps beside a shape that is not convex. The source declares `fn <type>Change(p: vec3f, reach:
   * vec4f, sample: vec4f, size: vec4f) -> f32`, for the segment from `p` to `p + reach.xyz`. At a share s of the way, the
   * formula has changed by no less than s times the result if `reach.w` is positive, and by no more if that is negative.
   * `-reach.w` is always right. A bound of the `sign` only says that the formula is not 0 before that line is, and goes
   * unused where a blend or a modifier depends on other values.
   */
  readonly bound?: 'value' | 'sign';
  /**
   * For a shape with `data`, a bound of the sign that takes the place of `bound` where it may. The source declares
   * `fn <type>Cast(p: vec3f, reach: vec3f, data: u32) -> f32`: a share of the segment before which it meets no surface.
   */
  readonly cast?: boolean;
  /**
   * For a shape with `data` that can intersect a ray by itself. The source declares `fn <type>Span(ray: Ray, growth: f32,
   * data: u32) -> vec2f`, with the contract of `spanInShape` in trace/analytic.wgsl.
   */
  readonly span?: boolean;
  /** Whether the formula may have cuts of its own, and so be 0 on a sheet with no solid behind it. */
  readonly cuts?: boolean;
  /** The formula's `size`: up to four lengths, which the engine scales with the node. */
  size?(parameters: Values<Fields>): readonly number[];
  /** For a shape that four lengths do not describe. An array that is returned again is stored once. */
  data?(parameters: Values<Fields>): Float32Array | Uint32Array;
  /** The point that the formula's `p` counts from, for a shape that may lie too far from its own zero for f32. */
  origin?(parameters: Values<Fields>): Vec3;
  /** Holds the solid. Outside this box, the formula is no less than the distance to it. */
  bounds(parameters: Values<Fields>): Bounds;
  /** For a formula that is only no less than that distance on each axis, and so falls short off the box's corners. */
  readonly boundedByAxis?: boolean;
  /** Where the formula may be less than the distance. Offsets then measure from the surface itself. */
  inexact?(parameters: Values<Fields>): 'inside' | 'everywhere' | undefined;
  /** Whether it may be far less even beside a smooth face, so that blends must do so too. */
  distorted?(node: object): boolean;
  /** The keys that give the shape as an uneven scale leaves it, if there are any. They may include another `type`. */
  stretched?(parameters: Values<Fields>, factors: Vec3): object | undefined;
  /** Whether the formula is `p.y`. Bounds then follow it at any tilt, and `p` counts from a point of it that is near. */
  readonly isHalfSpace?: boolean;
  /** Names a key whose value does not go with the others, and perhaps the item of its list that is at fault. */
  check?(parameters: Values<Fields>): { key: string; item?: number; message: string } | undefined;
}

export function defineShape<const Type extends string, Fields extends z.core.$ZodShape>(
  shape: Omit<Shape<Type, Fields>, 'defaults'> & { readonly positional?: readonly NoInfer<keyof Fields>[] },
): Shape<Type, Fields> {
  return { ...shape, defaults: defaultsOf(shape.fields) };
}
