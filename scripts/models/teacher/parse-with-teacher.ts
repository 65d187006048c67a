import type { AnnotatedDocument } from '../../../server/src/discourse/types';
import {
  type DependencyParserState,
  parseDependencies,
  TRANSITIONS,
} from '../../../server/src/engines/linear/syntax/dependency-parser';
import { SyntaxAnalyzer } from '../../../server/src/engines/linear/syntax/syntax-analyzer';
import { TAG_FEATURES, tagSentence } from '../../../server/src/engines/linear/syntax/tagger';
import { parseTag, ROOT_DEPREL } from '../../../server/src/engines/linear/syntax/token';
import type { TokenPosition } from '../../../server/src/engines/linear/syntax/token-window';
import { CascadeClassifier } from '../../../server/src/ml/cascade';
import { argmax } from '../../../server/src/ml/classifier';
import { parseDocument } from '../../../server/src/training/parsed-document';
import { findMinCostTransitions } from '../trainers/dependency-parser';
import type { GoldSentence, ModelParsedSentence } from '../trainers/gold-sentences';
import { type SyntaxTrainer, trainTagger } from '../trainers/syntax';
import type { EmbeddingStore, TokenEmbeddings } from './embedding-store';
import { createProbeScorer, poolSlotEmbeddings, type ProbeSlots, type ProbeWeights } from './probe';
import { TeacherClassifier } from './teacher-classifier';
import { type ProbeExample, type ProbeSettings, trainProbe } from './train-probe';

interface EmbeddedTreebankDocument {
  readonly sentences: readonly GoldSentence[];
  readonly embeddings: TokenEmbeddings;
}

const PROBE_SETTINGS: ProbeSettings = { epochs: 2, learningRate: 2e-3, dropout: 0.1, weightDecay: 0.05 };
/** The teacher's parses are unlabelled, because deprels do not improve the student parser. */
const predictDeprel = () => ROOT_DEPREL;

const getStateSlots = (state: DependencyParserState): ProbeSlots =>
  [state.peekStack(1), state.peekStack(0), state.peekBuffer(0), state.peekBuffer(1)].map(
    (subtree) => subtree?.token,
  );

/** Tags and parses `texts` with probes trained on the treebanks of `trainer`. */
export async function parseWithTeacher(
  trainer: SyntaxTrainer,
  texts: readonly AnnotatedDocument[],
  embeddingStore: EmbeddingStore,
): Promise<Map<AnnotatedDocument, ModelParsedSentence[]>> {
  const treebankDocuments: EmbeddedTreebankDocument[] = [];
  for (const [gold, sentences] of trainer.gold) {
    const blocks = [{ start: 0, sentences: sentences.map(({ tokens }) => tokens) }];
    treebankDocuments.push({ sentences, embeddings: await embeddingStore.getEmbeddings({ gold, blocks }) });
  }
  const tagger = await trainTagTeacher(treebankDocuments);
  const tags = tagger.linear.labelSet.labels.map(parseTag);
  const transitionProbe = await trainTransitionProbe(treebankDocuments);
  const sentenceSplitter = new SyntaxAnalyzer(trainer.language, {
    ...trainer.trainSentenceModel(),
    functionWords: [],
  });
  const sentencesByText = new Map<AnnotatedDocument, ModelParsedSentence[]>();
  for (const text of texts) {
    const document = parseDocument(text, sentenceSplitter);
    const embeddings = await embeddingStore.getEmbeddings(document);
    await tagger.setEmbeddings(embeddings);
    const scoreTransitions = await createProbeScorer(transitionProbe, embeddings);
    const sentences = document.blocks
      .flatMap((block) => block.sentences)
      .map((tokens) => {
        tagSentence(tokens, (position) => tags[argmax(tagger.predictSoftLabel(position).probabilities)]);
        parseDependencies(tokens, {
          predictTransition: (state, allowed) => argmax(scoreTransitions(getStateSlots(state)), allowed),
          predictDeprel,
        });
        return {
          tokens,
          tags: tokens.map(({ tag }) => tag.text),
          heads: tokens.map(({ head }) => head?.index ?? -1),
        };
      });
    sentencesByText.set(text, sentences);
  }
  return sentencesByText;
}

function trainTagTeacher(
  treebankDocuments: readonly EmbeddedTreebankDocument[],
): Promise<TeacherClassifier<TokenPosition>> {
  const linearWeights = trainTagger(
    treebankDocuments.flatMap(({ sentences }) => sentences),
    [],
  );
  return TeacherClassifier.train<TokenPosition>(
    {
      features: TAG_FEATURES.full,
      getSlots: ({ tokens, index }) => [tokens[index]],
      probeSettings: { ...PROBE_SETTINGS, epochs: 4 },
    },
    new CascadeClassifier(linearWeights, TAG_FEATURES.quick.minFeatureCount),
    treebankDocuments.map(({ sentences, embeddings }) => ({
      embeddings,
      examples: sentences.flatMap(({ tokens, tags }) =>
        tags.map((label, index) => ({ context: { tokens, index }, label })),
      ),
    })),
  );
}

function trainTransitionProbe(treebankDocuments: readonly EmbeddedTreebankDocument[]): Promise<ProbeWeights> {
  const examples: ProbeExample[] = [];
  for (const { sentences, embeddings } of treebankDocuments) {
    for (const { tokens, heads } of sentences) {
      const predictTransition = (state: DependencyParserState, allowed: readonly boolean[]) => {
        const [label] = findMinCostTransitions(state, allowed, heads);
        examples.push({ inputs: poolSlotEmbeddings(getStateSlots(state), embeddings), label, allowed });
        return label;
      };
      parseDependencies(tokens, { predictTransition, predictDeprel });
    }
  }
  return trainProbe(examples, TRANSITIONS.length, PROBE_SETTINGS);
}
