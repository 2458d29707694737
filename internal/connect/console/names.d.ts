// The page's short names for the types in api.d.ts, and what it makes of them.

type Alarm = api.Alarm;
type Bench = api.Bench;
type Caller = api.Caller;
type Class = api.Class;
type Explanation = api.Explained;
type Instrument = api.Instrument;
type Line = api.Line;
type OpenSample = api.OpenSample;
type Order = api.Order;
type Status = api.Status;
type Trends = api.Trends;

type Answer = record.Answer;
type Cause = record.Cause;
type Estimate = record.Estimate;
type Judgement = record.SpotAnswer;
type Lot = record.Lot;
type Result = record.Result;
type Spectrum = record.Spectrum;

type Consignment = consignment.Consignment;
type ConsignmentHead = consignment.Head;
type Entry = consignment.Entry;
type Piece = consignment.Piece;
type Plot = consignment.Plot;

type Check = pipeline.Check;
type Collected = teach.Collected;
type Collection = teach.Collection;
type Training = teach.Training;
type StoredModel = modelstore.Entry;

type HubSeries = Omit<overview.Outlier, 'instrument'>;
type HubPlace = Pick<overview.Compared, 'station' | 'instrument'>;

/** Numbers, with null for those that are not finite. */
type Values = (number | null)[];

/** The verdicts on a piece, which are also the looks of those on a lot. */
type Verdict = Exclude<keyof consignment.Tally, 'protected'>;
