import { MATERIAL_DEFAULTS, type Material } from '../../material/material.ts';
import { linearOf, srgbOf } from '../../math/color.ts';
import { trianglesByMaterial, vertexColors } from '../../mesh/mesh.ts';
import { channelOf } from '../../mesh/packed-color.ts';
import type { Writer } from '../format.ts';
import { float32Text, meshesToWrite, TextBytes } from '../mesh-writer.ts';

/** OBJ has no quoting, so a name cannot hold spaces, line breaks or the sign that starts a comment. */
const asWord = (name: string): string => name.replace(/[\s\p{Cc}#\\]+/gu, '_');

/** Viewers would not show clear glass at all if it had no opacity. */
const MOST_SEE_THROUGH = 0.7;

const decimals = (values: readonly number[]): string => values.map((value) => Number(value.toFixed(4))).join(' ');

export const write: Writer = async (request) => {
  const { meshes, ...summary } = await meshesToWrite(request, { colors: 'vertices', up: 'y', keepsFinishes: true });
  const libraryName = `${asWord(request.name.replace(/\.obj$/i, ''))}.mtl`;
  const [text, library] = [new TextBytes(), new TextBytes()];
  const names = new Map<Material, string>();
  const levels = Array.from({ length: 256 }, (_, byte) => ` ${decimals([byte / 255])}`);
  // Readers expect colours on all vertices or on none. Viewers multiply them by the material's, which is then white.
  const hasColors = meshes.some(({ colors }) => colors);
  let firstVertex = 1;
  text.add(`# Isolith, with y up\nmtllib ${libraryName}\n`);
  for (const mesh of meshes) {
    const { positions, indices } = mesh;
    const colors = hasColors ? vertexColors(mesh) : undefined;
    text.add(`o ${asWord(mesh.name)}\n`);
    for (let at = 0; at < positions.length; at += 3) {
      let line = `v ${float32Text(positions[at])} ${float32Text(positions[at + 1])} ${float32Text(positions[at + 2])}`;
      for (let channel = 0; colors && channel < 3; channel++) line += levels[channelOf(colors[at / 3], channel)];
      text.add(`${line}\n`);
    }
    trianglesByMaterial(mesh).forEach((triangles, index) => {
      const material = mesh.materials[index];
      if (!names.has(material)) {
        const name = `${asWord(material.name ?? 'material')}_${names.size + 1}`;
        names.set(material, name);
        library.add(describe(name, hasColors ? { ...material, color: '#fff' } : material));
      }
      text.add(`usemtl ${names.get(material)}\n`);
      for (const triangle of triangles) {
        const at = 3 * triangle;
        text.add(`f ${firstVertex + indices[at]} ${firstVertex + indices[at + 1]} ${firstVertex + indices[at + 2]}\n`);
      }
    });
    firstVertex += positions.length / 3;
  }
  return { bytes: text.finish(), neighbours: { [libraryName]: library.finish() }, ...summary };
};

function describe(name: string, material: Material): string {
  const { color, roughness, metalness, transmission, ior, emission } = { ...MATERIAL_DEFAULTS, ...material };
  return `newmtl ${name}
Kd ${decimals(srgbOf(color))}
Ke ${decimals(linearOf(color).map((channel) => channel * emission))}
Ns ${decimals([1000 * (1 - roughness) ** 2])}
Ni ${decimals([ior])}
d ${decimals([1 - MOST_SEE_THROUGH * transmission])}
Pr ${decimals([roughness])}
Pm ${decimals([metalness])}

`;
}
