// 3MF Core, with the colour groups of its Materials extension.
import { strToU8, zipSync } from 'fflate';
import { type Mesh, numberLabels, triangleColors } from '../../mesh/mesh.ts';
import { hexFromPacked } from '../../mesh/packed-color.ts';
import type { Writer } from '../format.ts';
import { float32Text, meshesToWrite, TextBytes } from '../mesh-writer.ts';

const XML = '<?xml version="1.0" encoding="UTF-8"?>\n';
const MODEL_PATH = '3D/3dmodel.model';

const CONTENT_TYPES = `${XML}<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
</Types>`;

const RELATIONSHIPS = `${XML}<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="model" Target="/${MODEL_PATH}" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>`;

const MODEL_START = `${XML}<model unit="millimeter" xml:lang="en-US" \
xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02" \
xmlns:m="http://schemas.microsoft.com/3dmanufacturing/material/2015/02">
<metadata name="Application">Isolith</metadata>
<resources>
`;

const asAttribute = (text: string): string =>
  text.replace(/\p{Cc}/gu, ' ').replace(/[<>&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

export const write: Writer = async (request) => {
  const { meshes, ...summary } = await meshesToWrite(request, {
    printable: true,
    colors: 'triangles',
    up: 'z',
    unit: 'mm',
  });
  const text = new TextBytes();
  text.add(MODEL_START);
  const ids = meshes.map((mesh, index) => addObject(text, mesh, 2 * index + 1));
  // As parts of one object, the meshes keep their places when a slicer drops it onto the bed.
  const whole = ids.length === 1 ? ids[0] : 2 * ids.length + 1;
  if (ids.length > 1) {
    const parts = ids.map((id) => `<component objectid="${id}"/>`).join('');
    text.add(`<object id="${whole}" type="model"><components>${parts}</components></object>\n`);
  }
  text.add(`</resources>\n<build><item objectid="${whole}"/></build>\n</model>\n`);
  const entries = {
    '[Content_Types].xml': strToU8(CONTENT_TYPES),
    '_rels/.rels': strToU8(RELATIONSHIPS),
    [MODEL_PATH]: text.finish(),
  };
  return { bytes: zipSync(entries, { level: 2, mtime: new Date(2000, 0) }), ...summary };
};

/** Adds a mesh's colours under the id `group`, and the mesh under the next, which it returns. */
function addObject(text: TextBytes, mesh: Mesh, group: number): number {
  const { positions, indices } = mesh;
  const { distinct, numbers } = numberLabels(triangleColors(mesh));
  text.add(`<m:colorgroup id="${group}">\n`);
  for (const color of distinct) text.add(`<m:color color="${hexFromPacked(color).toUpperCase()}"/>\n`);
  text.add('</m:colorgroup>\n');
  text.add(
    `<object id="${group + 1}" type="model" name="${asAttribute(mesh.name)}" pid="${group}" pindex="0">\n<mesh>\n<vertices>\n`,
  );
  for (let at = 0; at < positions.length; at += 3) {
    text.add(
      `<vertex x="${float32Text(positions[at])}" y="${float32Text(positions[at + 1])}" z="${float32Text(positions[at + 2])}"/>\n`,
    );
  }
  text.add('</vertices>\n<triangles>\n');
  for (let at = 0; at < indices.length; at += 3) {
    const color = distinct.length > 1 ? ` pid="${group}" p1="${numbers[at / 3]}"` : '';
    text.add(`<triangle v1="${indices[at]}" v2="${indices[at + 1]}" v3="${indices[at + 2]}"${color}/>\n`);
  }
  text.add('</triangles>\n</mesh>\n</object>\n');
  return group + 1;
}
