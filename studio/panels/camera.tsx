import { Camera, Video } from 'lucide-preact';
import { COMMANDS } from '../commands.ts';
import { tidy, tidyVector } from '../state/placement.ts';
import { edit, shown } from '../state/project.ts';
import { CAMERA, FILM, keysOf } from '../state/schema.ts';
import { settingSubject, setValues } from '../state/subject.ts';
import { Button, Section } from '../ui/controls.tsx';
import { Fields } from '../ui/fields.tsx';
import { looksThroughCamera, view } from '../viewport/view.ts';

const camera = () => settingSubject('Camera', 'camera');

function setFromView(): void {
  const { position, target, fov, height, projection } = view.peek().camera;
  const cleared = { view: undefined, orbit: undefined, turn: undefined, zoom: undefined, up: undefined };
  const placed = {
    position: position && tidyVector(position, 3),
    target: target && tidyVector(target, 3),
    fov: fov && tidy(fov, 2),
    height: height && tidy(height, 3),
  };
  edit('Place the camera', () =>
    setValues(camera(), { ...cleared, ...placed, projection: projection === 'perspective' ? undefined : projection }),
  );
}

export function CameraPanel() {
  const { position, view: named, orbit, projection } = shown.value.document.camera ?? {};
  const placing = position ? ['position'] : named ? ['view'] : orbit ? ['orbit'] : ['view', 'orbit'];
  const unused = ['subject', 'position', 'view', 'orbit', projection === 'orthographic' ? 'fov' : 'height'].filter(
    (key) => !placing.includes(key),
  );
  return (
    <>
      <Section title="Camera">
        <div class="actions">
          <Button
            hasText
            icon={Camera}
            label="Set from view"
            disabled={looksThroughCamera.value}
            onClick={setFromView}
          />
          <Button
            hasText
            icon={Video}
            label="Look through"
            isOn={looksThroughCamera.value}
            onClick={COMMANDS.sceneCamera.run}
          />
        </div>
        <Fields subject={camera} schema={CAMERA} keys={keysOf(CAMERA).filter((key) => !unused.includes(key))} />
      </Section>
      <Section title="Film">
        <Fields subject={() => settingSubject('Film', 'film')} schema={FILM} />
      </Section>
    </>
  );
}
