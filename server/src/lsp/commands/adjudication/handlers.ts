import type { CommandName } from '../../../protocol/messages';
import type { Session } from '../../session';
import { type DisputeArgument, goToDispute } from './navigation';
import { takeOtherLabel } from './other-label';
import { settleForAnnotator } from './settle';

export const DISPUTE_COMMAND_HANDLERS = {
  'discourse.nextDispute': (session, argument) => goToDispute(session, argument, 1),
  'discourse.previousDispute': (session, argument) => goToDispute(session, argument, -1),
  'discourse.takeFirst': (session, argument) => settleForAnnotator(session, argument, 0),
  'discourse.takeSecond': (session, argument) => settleForAnnotator(session, argument, 1),
  'discourse.takeOther': takeOtherLabel,
} satisfies Partial<Record<CommandName, (session: Session, argument: DisputeArgument) => Promise<void>>>;
