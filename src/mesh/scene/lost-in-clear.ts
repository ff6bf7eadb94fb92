import { shapesOf } from '../../accel/smooth-shapes.ts';
import type { SceneDocument } from '../../document/model/document.ts';
import { SdfField } from '../../geometry/sdf/field/field.ts';
import { findImmersed } from '../../geometry/sdf/tree/immersed.ts';

/** What `dropped` says where a file keeps clear materials. Its shapes are one solid, without what a picture shows in them. */
export function lostInClear(document: SceneDocument): string[] {
  const field = new SdfField();
  try {
    field.update(shapesOf(document));
    return findImmersed(field, { mustOverlap: true }) ? ['any parts of shapes that are inside clear ones'] : [];
  } finally {
    field.dispose();
  }
}
