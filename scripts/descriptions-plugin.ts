import { type Plugin, RolldownMagicString } from 'rolldown';
import { parseSync, Visitor } from 'rolldown/utils';

/**
 * Keeps the documentation of the scene format out of pages. Only `sceneJsonSchema` reads it there, so that returns the
 * finished `schema`, and the descriptions in the code are emptied.
 */
export function descriptionsPlugin(schema: object): Plugin {
  return {
    name: 'descriptions',
    load: {
      filter: { id: /scene.schema.json-schema\.ts$/ },
      handler: () => `export const sceneJsonSchema = () => JSON.parse(${JSON.stringify(JSON.stringify(schema))});`,
    },
    transform: {
      filter: { id: /src.(material|sdf|voxel|scene).*\.ts$/, code: /optional\(|description:/ },
      handler(code, id) {
        const result = new RolldownMagicString(code);
        const empty = ({ start, end }: { start: number; end: number }): void => void result.overwrite(start, end, "''");
        new Visitor({
          CallExpression({ callee, arguments: [, description] }) {
            if (callee.type === 'Identifier' && callee.name === 'optional') empty(description);
          },
          Property({ key, value }) {
            if (key.type === 'Identifier' && key.name === 'description' && value.type === 'Literal') empty(value);
          },
        }).visit(parseSync(id, code).program);
        return { code: result.toString(), map: null };
      },
    },
  };
}
