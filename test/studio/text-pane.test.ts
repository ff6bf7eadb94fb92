import { describe, expect, test } from 'vitest';
import { hasBrowser } from '../support/browser.ts';
import { eventually, serve, useBrowser, visit } from './support.ts';

const newProfile = useBrowser();

const BOX = '    // the crate\n    { "type": "box" }, // keep it\n';
const textOf = (box, key = 'radius', radius = 1) =>
  `{\n  "objects": [\n${box}    { "type": "sphere", "${key}": ${radius} }\n  ],\n  "version": 1\n}`;

describe.skipIf(!hasBrowser)('the JSON pane', () => {
  test('Undo brings comments back, and mending a typo keeps later edits or asks', async () => {
    const user = await visit(await newProfile(), await serve());
    const pane = user.page.getByRole('textbox', { name: 'Scene JSON' });
    const inStep = () => user.page.getByText('In step with the scene').waitFor();
    await user.drop('a.json', textOf(BOX));
    await user.stopTracing();
    await user.click('JSON');
    await inStep();
    await pane.fill(textOf(''));
    await eventually(user.names).toEqual(['Sphere']);
    await user.click('Add torus');
    await user.click('Undo');
    await user.click('Undo');
    await eventually(() => pane.innerText()).toBe(textOf(BOX));
    await inStep();

    await pane.fill(textOf(BOX, 'radios'));
    await user.page.getByText(/^Line 5: /).waitFor();
    await user.click('Add torus');
    await pane.fill(textOf(BOX));
    await eventually(() => pane.innerText()).toContain('torus');
    await inStep();

    await pane.fill(textOf(BOX, 'radios'));
    await user.page.getByText(/^Line 5: /).waitFor();
    await user.click('Add cone');
    await user.autosaved();
    await user.page.reload();
    await user.click('JSON');
    await eventually(() => pane.innerText()).toContain('radios');
    await pane.fill(textOf(BOX, 'radius', 2));
    await user.button('Keep the scene').waitFor();
    expect(await user.names()).toEqual(['Box', 'Sphere', 'Torus', 'Cone']);
    await user.click('Use the text');
    await eventually(user.names).toEqual(['Box', 'Sphere']);
    await user.click('Undo');
    await eventually(user.names).toEqual(['Box', 'Sphere', 'Torus', 'Cone']);

    await user.choose('File', 'New scene');
    await eventually(() => pane.innerText()).not.toContain('sphere');
    await pane.press('Control+z');
    await inStep();
    expect([await pane.innerText(), await user.names()]).toEqual([expect.not.stringContaining('sphere'), []]);
  });
});
