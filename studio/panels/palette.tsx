import { addShape } from '../state/arrange.ts';
import { NODES, SHAPE_TYPES, titleOf } from '../state/schema.ts';
import { Section } from '../ui/controls.tsx';
import { iconOf } from '../ui/icons.ts';

export const Palette = () => (
  <Section title="Add a shape">
    <div class="palette">
      {SHAPE_TYPES.map((type) => {
        const Icon = iconOf(type);
        return (
          <button
            key={type}
            type="button"
            aria-label={`Add ${titleOf(type).toLowerCase()}`}
            title={NODES[type].description}
            onClick={() => addShape(type)}
          >
            <Icon />
            <span>{titleOf(type)}</span>
          </button>
        );
      })}
    </div>
  </Section>
);
