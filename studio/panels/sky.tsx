import type { Environment } from 'isolith';
import { openFiles } from '../files/open.ts';
import { pickFiles } from '../files/pick.ts';
import { edit, shown } from '../state/project.ts';
import { ENVIRONMENTS, FOG, keysOf } from '../state/schema.ts';
import { settingSubject } from '../state/subject.ts';
import { Button, Row, Section, Select, Switch } from '../ui/controls.tsx';
import { Fields } from '../ui/fields.tsx';
import { view } from '../viewport/view.ts';

const KINDS = { default: 'Default', sky: 'Daylight', color: 'One colour', gradient: 'Gradient', image: 'HDR picture' };

const STARTERS: Record<string, Environment | undefined> = {
  sky: { type: 'sky', time: 15 },
  color: { type: 'color' },
  gradient: { type: 'gradient', top: '#7c93b8', bottom: '#2b2d33' },
};

const pickPicture = (): Promise<void> => pickFiles(openFiles, ['.hdr', '.exr']);

function choose(kind: string): void {
  if (kind === 'image') pickPicture();
  else edit('Change the sky', (scene) => scene.set({ environment: STARTERS[kind] }));
}

function setFog(isOn: boolean): void {
  const density = Number((0.15 / view.peek().distance).toPrecision(1));
  edit('Change the fog', (scene) => scene.set({ fog: isOn ? { density } : undefined }));
}

export function SkyPanel() {
  const { environment, fog } = shown.value.document;
  const schema = environment && ENVIRONMENTS[environment.type];
  return (
    <>
      <Section title="Sky">
        <Row label="Kind" extras>
          <Select label="Kind of sky" value={environment?.type ?? 'default'} options={KINDS} onChange={choose} />
        </Row>
        {schema && (
          <Fields
            key={environment.type}
            subject={() => settingSubject('Sky', 'environment')}
            schema={schema}
            keys={keysOf(schema).filter((key) => key !== 'src')}
          />
        )}
        {environment?.type === 'image' && <Button label="Choose another picture…" onClick={pickPicture} />}
      </Section>
      <Section title="Fog" actions={<Switch label="Fog" value={fog !== undefined} onChange={setFog} />}>
        {fog && <Fields subject={() => settingSubject('Fog', 'fog')} schema={FOG} />}
      </Section>
    </>
  );
}
