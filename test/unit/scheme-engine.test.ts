import { describe, expect, test } from 'vitest';
import { listBundledModels } from '../../server/src/api/scheme-creation';
import { NEVER_ABORTED } from '../../server/src/discourse/engine';
import { formatRstLabel, parseRstLabel } from '../../server/src/discourse/labels';
import { checkRelation, checkSense } from '../../server/src/discourse/scheme/label-check';
import { mapRelation, mapSense } from '../../server/src/discourse/scheme/label-mapping';
import { SchemeProjection } from '../../server/src/discourse/scheme/projection';
import { BUILT_IN_SCHEME_NAMES, BUILT_IN_SCHEMES } from '../../server/src/discourse/scheme/built-in-schemes';
import type { LabelScheme } from '../../server/src/discourse/scheme/scheme';
import {
  listModelSenses,
  mergeSchemes,
  spellOutMapping,
} from '../../server/src/discourse/scheme/scheme-building';
import { applyScheme } from '../../server/src/discourse/scheme/scheme-engine';
import { readScheme } from '../../server/src/formats/scheme/reader';
import { ModelRegistry } from '../../server/src/storage/models/model-registry';
import { extractCorpusBlocks } from '../../server/src/text/plain-text';
import { buildLabelInventory } from '../../server/src/training/adaptation/label-inventory';
import { analyzeWithEngine, ENGLISH_EXAMPLE, linearEngine } from '../support/english';

const defineScheme = (content: object) => readScheme(JSON.stringify({ version: 1, ...content }));
const analyzeUnder = (scheme: LabelScheme | undefined, text = ENGLISH_EXAMPLE) =>
  analyzeWithEngine(applyScheme(linearEngine, scheme), text);

describe('the mapping', () => {
  const { relations = [] } = defineScheme({
    relations: {
      Grund: { nuclearity: ['NS', 'SN'], from: ['causal-cause'] },
      Liste: { nuclearity: ['NN'], from: ['joint', 'NS elaboration-additional'] },
      Zeit: { class: 'temporal' },
      contrast: { nuclearity: ['NN'] },
      antithesis: { nuclearity: ['NS', 'SN'] },
      restatement: { nuclearity: ['NS', 'SN'] },
    },
  });

  test.each([
    ['NN contrast', 'NN contrast', 'name'],
    ['SN causal-cause', 'SN Grund', 'from'],
    ['NS elaboration-additional', 'NN Liste', 'from'],
    ['NN joint-list', 'NN Liste', 'counterpart'],
    ['NS volitional-cause', 'NS Grund', 'counterpart'],
    ['NS contrast', 'NS antithesis', 'counterpart'],
    ['NN restatement-repetition', 'NS restatement', 'counterpart'],
    ['NS context-circumstance', 'NS Zeit', 'class'],
    ['NS purpose-goal', '', undefined],
  ])('shows %s as "%s" by the rule %s', (source, expected, expectedRule) => {
    const { targets, rule } = mapRelation(relations, parseRstLabel(source));
    expect([targets.map(formatRstLabel).join(), rule]).toEqual([expected, expectedRule]);
  });

  test.each([
    [['Contingency', 'Contingency.Cause'], 'Contingency.Cause.Reason', ['Contingency.Cause']],
    [['Expansion', 'Expansion.Restatement'], 'Expansion.Equivalence', ['Expansion.Restatement']],
    [['Expansion', 'Temporal'], 'Expansion.Equivalence', ['Expansion']],
    [['reason', 'result'], 'Contingency.Cause.Reason', ['reason']],
    [['Temporal'], 'Comparison.Contrast', []],
  ])('among %j shows %s as %j', (names, source, expected) => {
    expect(
      mapSense(
        names.map((name) => ({ name })),
        source,
      ).targets,
    ).toEqual(expected);
  });

  const models = listBundledModels(new ModelRegistry('server/models'));
  const listTargets = (scheme: LabelScheme) => [
    ...(scheme.relations ? models.flatMap(({ relationLabels }) => relationLabels) : []).map((label) => ({
      source: formatRstLabel(label),
      targets: mapRelation(scheme.relations ?? [], label).targets,
    })),
    ...(scheme.senses ? listModelSenses(models) : []).map((source) => ({
      source,
      targets: mapSense(scheme.senses ?? [], source).targets,
    })),
  ];

  test.each(BUILT_IN_SCHEME_NAMES)(
    'to %s covers every bundled label, and is the same once spelt out',
    (name) => {
      const mapping = listTargets(BUILT_IN_SCHEMES[name]);
      expect(mapping.filter(({ targets }) => targets.length === 0)).toEqual([]);
      expect(listTargets(spellOutMapping(BUILT_IN_SCHEMES[name], models))).toEqual(mapping);
    },
  );

  test('gives a retrained stage its prior', () => {
    const { inventory } = buildLabelInventory(
      'relations',
      [],
      ['NN joint-list', 'NN joint-other', 'NS causal-cause', 'NS purpose-goal'],
      { relations },
    );
    expect(inventory).toEqual({
      labels: ['NN Liste', 'NS Grund', 'NS purpose-goal'],
      sources: [[0, 1], [2], [3]],
      isOwn: false,
    });
  });
});

describe('a decision', () => {
  const project = (targetIndices: number[][]) => {
    const createSide = (labels: string[]) => ({ labels, groupNames: labels });
    const projection = new SchemeProjection(
      createSide(['a', 'b', 'c']),
      createSide(['x', 'y', 'z']),
      targetIndices,
    );
    const { labelIndex, confidence } = projection.projectDecision({
      probabilities: [0.4, 0.35, 0.25],
      labelIndex: 0,
      confidence: 0.2,
    });
    return ['xyz'[labelIndex], Number(confidence.toFixed(3))];
  };

  test.each([
    ['keeps its confidence if renamed', [[2], [1], [0]], ['z', 0.2]],
    ['goes to the largest sum', [[0], [1], [1]], ['y', 0.3]],
    ['shares its confidence if divided', [[0, 1], [], []], ['x', 0.1]],
    ['goes to the best alternative if unmapped', [[], [1], [2]], ['y', 0.175]],
  ])('%s', (_, targetIndices, expected) => {
    expect(project(targetIndices)).toEqual(expected);
  });
});

describe('an engine under a scheme', () => {
  test("is unchanged without one, and predicts the same under the model's own", async () => {
    expect(applyScheme(linearEngine, undefined)).toBe(linearEngine);
    const [plain, mapped] = [await analyzeUnder(undefined), await analyzeUnder(BUILT_IN_SCHEMES.gum)].map(
      (analysis) =>
        analysis
          .flatten()
          .relations.map((relation) => ({ ...relation, confidence: relation.confidence.toFixed(5) })),
    );
    expect(mapped).toEqual(plain);
  });

  test('predicts only valid labels, over the same units and tree', async () => {
    const scheme = mergeSchemes([BUILT_IN_SCHEMES.cstnews, BUILT_IN_SCHEMES.pdtb2]);
    const [plain, mapped] = [
      (await analyzeUnder(undefined)).flatten(),
      (await analyzeUnder(scheme)).flatten(),
    ];
    expect(mapped.relations.map(({ left, right }) => [left, right])).toEqual(
      plain.relations.map(({ left, right }) => [left, right]),
    );
    expect(mapped.senses).toHaveLength(plain.senses.filter(({ type }) => type !== 'Hypophora').length);
    expect(mapped.relations.flatMap((relation) => checkRelation(scheme, relation) ?? [])).toEqual([]);
    expect(mapped.senses.flatMap((sense) => checkSense(scheme, sense) ?? [])).toEqual([]);
  });

  test('drops the senses and types that the scheme lacks, and keeps the decision paths parallel', async () => {
    const engine = applyScheme(
      linearEngine,
      defineScheme({ senses: { Contingency: {} }, senseTypes: ['Explicit'] }),
    );
    const analysis = await analyzeWithEngine(
      engine,
      'We left because it rained, but Ana stayed. She had a coat.',
    );
    expect(analysis.flatten().senses.map(({ sense }) => sense)).toEqual(['Contingency']);
    for (let boundary = 1; boundary < analysis.eduCount; boundary++) {
      const { sensePaths } = await engine.explain(analysis.data, boundary, NEVER_ABORTED);
      expect(sensePaths).toHaveLength(analysis.getSenses(boundary, boundary).length);
    }
  });

  test('keeps a confirmed label that the scheme lacks', async () => {
    const text = 'We left because it rained.';
    const blocks = extractCorpusBlocks(text);
    const label = { nuclearity: 'NS', relation: 'causal-cause' } as const;
    const constraints = new Map([[blocks[0], [{ start: 8, end: 8, startsUnit: true, label }]]]);
    const analysis = await analyzeWithEngine(applyScheme(linearEngine, BUILT_IN_SCHEMES.classic), text, {
      blocks,
      constraints,
    });
    expect(analysis.flatten().relations).toMatchObject([{ ...label, confidence: 1, confirmed: true }]);
  });

  test('shares the unchanged paragraphs of two versions', async () => {
    const engine = applyScheme(linearEngine, BUILT_IN_SCHEMES.pdtb2);
    const cache = {};
    const first = await analyzeWithEngine(engine, ENGLISH_EXAMPLE, { cache });
    const second = await analyzeWithEngine(engine, `${ENGLISH_EXAMPLE}\n\nThat was all.`, { cache });
    expect(second.data.paragraphs[0]).toBe(first.data.paragraphs[0]);
  });
});
