import type { DiscourseModel } from '../../../server/src/engines/linear/model';
import { LinearStructureScorer } from '../../../server/src/engines/linear/rst/paragraph-parser';
import { IDENTITY_CALIBRATION } from '../../../server/src/ml/calibration';
import { buildLexicon } from '../../../server/src/training/lexicon-builder';
import { type DiscourseTrainingInput, trainDiscourse } from '../trainers/discourse';
import { distillSenses } from './distill-senses';
import { distillStructure } from './distill-structure';
import type { DistillationContext, DistillationData } from './distillation-data';

/** Pre-trains the discourse models on the teacher's soft labels, then fine-tunes them on the documents. */
export async function trainWithDistillation(
  trainingInput: DiscourseTrainingInput,
  distillationData: DistillationData,
  reportProgress: (step: string) => void,
): Promise<DiscourseModel> {
  const { reserved } = distillationData;
  const teacherDocuments = trainingInput.documents.filter((document) => !reserved.includes(document));
  const lexicon = buildLexicon(teacherDocuments, trainingInput.lexicon);
  const context: DistillationContext = {
    ...trainingInput,
    ...distillationData,
    lexicon,
    documents: teacherDocuments,
  };
  reportProgress('distilling segmentation and tree models');
  const structure = await distillStructure(context);
  reportProgress('distilling sense models');
  const senses = await distillSenses(
    context,
    new LinearStructureScorer({ ...structure, lexicon, calibration: IDENTITY_CALIBRATION }),
  );
  return trainDiscourse(
    { ...trainingInput, reserved, initialWeights: { ...structure, ...senses } },
    reportProgress,
  );
}
