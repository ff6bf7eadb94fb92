import type { Light } from 'isolith';
import { Lightbulb, Plus, Trash2, Video } from 'lucide-preact';
import { tidy, tidyVector } from '../state/placement.ts';
import { edit, shown } from '../state/project.ts';
import { keysOf, LIGHTS, titleOf } from '../state/schema.ts';
import { settingSubject, setValues } from '../state/subject.ts';
import { Button, Empty, Section } from '../ui/controls.tsx';
import { Fields } from '../ui/fields.tsx';
import { Menu } from '../ui/menu.tsx';
import { view } from '../viewport/view.ts';

/** The keys that make a type of light shine from where a view is. */
function placedAt(type: string, from = view.peek()) {
  if (type === 'sun') return { direction: tidyVector(from.backward, 2) };
  return {
    position: tidyVector(from.eye, 2),
    ...(LIGHTS[type].properties?.target && { target: tidyVector(from.target, 2) }),
  };
}

/** Above and beside the view, and bright enough at that distance. */
function newLight(type: string): Light {
  const { azimuth, distance } = view.peek();
  const reach = 0.6 * distance;
  const size = tidy(reach / 3, 2);
  const strength =
    type === 'sun'
      ? {}
      : type === 'area'
        ? { size: [size, size], intensity: 20 }
        : { intensity: Number((2 * reach ** 2).toPrecision(2)) };
  return {
    type,
    ...placedAt(type, view.peek().with({ azimuth: azimuth - 45, elevation: 45, distance: reach })),
    ...strength,
  } as Light;
}

export function LightsPanel() {
  const { lights } = shown.value.document;
  const set = (label: string, next?: readonly Light[]): void => edit(label, (scene) => scene.set({ lights: next }));
  // The default sun would go out when the first lamp is added.
  const add = (type: string): void =>
    set('Add a light', [...(lights ?? (type === 'sun' ? [] : [{ type: 'sun' } as const])), newLight(type)]);
  const types = () => [Object.keys(LIGHTS).map((type) => ({ label: titleOf(type), run: () => add(type) }))];
  return (
    <Section title="Lights" actions={<Menu label="Add a light" icon={Plus} items={types} />}>
      {!lights?.length && (
        <Empty icon={Lightbulb}>
          {lights ? 'Only the sky lights the scene.' : 'The scene has the default lighting.'} Press + to add a light.
        </Empty>
      )}
      {lights?.length === 0 && <Button label="Use the default lighting" onClick={() => set('Default lighting')} />}
      {lights?.map(({ type, name = titleOf(type) }, index) => {
        const subject = () => settingSubject(name, 'lights', index);
        return (
          <div key={`${index} ${type}`} class="card">
            <header>
              <h3>{name}</h3>
              <Button
                class="small"
                icon={Video}
                label={`Shine ${name} from the view`}
                onClick={() => edit('Place a light', () => setValues(subject(), placedAt(type)))}
              />
              <Button
                class="small"
                icon={Trash2}
                label={`Remove ${name}`}
                onClick={() => set('Remove a light', lights.toSpliced(index, 1))}
              />
            </header>
            <Fields
              subject={subject}
              schema={LIGHTS[type]}
              keys={keysOf(LIGHTS[type]).filter((key) => key !== 'name')}
            />
          </div>
        );
      })}
    </Section>
  );
}
