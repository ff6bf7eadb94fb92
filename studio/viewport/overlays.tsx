// What the section plane and the rulers draw over the picture, and the bars of the tools.
import { toolName } from '../state/workspace.ts';
import { PointBar } from './point-controls.tsx';
import { RulerBar, Rulers } from './rulers.tsx';
import { section } from './section.ts';
import { SectionBar, SectionOutline } from './section-controls.tsx';
import { LayersBar } from './voxel-guides.tsx';

export function Overlays() {
  const [plane, tool] = [section.value, toolName.value];
  if (!plane && tool !== 'measure') return null;
  return (
    <svg class="overlays" aria-hidden="true">
      {plane && <SectionOutline plane={plane} />}
      {tool === 'measure' && <Rulers />}
    </svg>
  );
}

export const ToolBars = () => (
  <div class="tool-bars">
    {toolName.value === 'measure' && <RulerBar />}
    {toolName.value === 'points' && <PointBar />}
    {section.value && <SectionBar plane={section.value} />}
    <LayersBar />
  </div>
);
