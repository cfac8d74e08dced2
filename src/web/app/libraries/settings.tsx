import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ProjectInfo } from "../../../operations/projects/project-info.ts";
import { call, can } from "../api.ts";
import { capitalized } from "../format.ts";
import { useAction, useCall } from "../loading.ts";
import { Field, Form } from "../ui/controls.tsx";
import { Problem } from "../ui/states.tsx";
import { SettingFields } from "./setting-fields.tsx";
import { configFrom, type Edits, type Setting } from "./setting-values.ts";

const GROUPS: Record<string, Setting[]> = {
  "Which pages": [
    "scope",
    "crawl_mode",
    "include_paths",
    "exclude_paths",
    "max_pages",
    "max_depth",
    "allow_subdomains",
    "preserve_hashes",
  ],
  "What is kept of a page": ["only_main_content", "parse_documents", "include_tags", "exclude_tags"],
  Requests: ["concurrency", "crawl_delay_ms", "respect_robots", "follow_redirects", "headers"],
  Browser: ["render_js", "wait_for_selector", "wait_ms", "actions"],
  Webhook: ["webhook_url", "webhook_events"],
};
const NAMED_SCHEDULES = ["manual", "hourly", "daily", "weekly"];

function WebhookSecret({ project }: { project: ProjectInfo }): VNode | null {
  const secret = useCall("get_project", { project_id: project.id }, { revision: project }).data?.webhook_secret;
  if (!secret) return null;
  return (
    <p class="soft">
      Events are signed with the secret <code>{secret}</code>
    </p>
  );
}

export function Settings({ project, onSaved }: { project: ProjectInfo; onSaved(): void }): VNode {
  const [basics, setBasics] = useState<{ name?: string; schedule?: string }>({});
  const [edits, setEdits] = useState<Edits>({});
  /** What was saved is shown until the project has been loaded again. */
  const [saved, setSaved] = useState<{ over: ProjectInfo; project: ProjectInfo }>();
  const [isCron, setIsCron] = useState(!NAMED_SCHEDULES.includes(project.schedule));
  const action = useAction();
  const stored = saved?.over === project ? saved.project : project;
  const { name = stored.name, schedule = stored.schedule } = basics;
  const isEdited = Object.keys({ ...basics, ...edits }).length > 0;
  const canSave = can("update_project");

  async function save(): Promise<void> {
    const config = Object.keys(edits).length > 0 ? configFrom(edits, null) : undefined;
    setSaved({ over: project, project: await call("update_project", { project_id: project.id, ...basics, config }) });
    setBasics({});
    setEdits({});
    onSaved();
  }

  function chooseSchedule(choice: string): void {
    setIsCron(choice === "cron");
    setBasics({ ...basics, schedule: choice === "cron" ? "0 6 * * 1-5" : choice });
  }

  return (
    <Form class="sheet stack settings" onSubmit={() => action.run(save)}>
      <fieldset class="fields" disabled={!canSave}>
        <Field label="Name" isRequired value={name} onChange={(name) => setBasics({ ...basics, name })} />
        {!project.archived && (
          <Field
            label="Schedule"
            value={isCron ? "cron" : schedule}
            onChange={chooseSchedule}
            options={[
              ...NAMED_SCHEDULES.map((each): [string, string] => [each, capitalized(each)]),
              ["cron", "Cron expression"],
            ]}
          />
        )}
        {isCron && (
          <Field
            label="Cron expression, in UTC"
            isRequired
            value={schedule}
            onChange={(schedule) => setBasics({ ...basics, schedule })}
          />
        )}
      </fieldset>
      {Object.entries(GROUPS).map(([title, settings]) => {
        const changed = settings.filter((setting) => setting in stored.config).length;
        return (
          <details key={title}>
            <summary>
              {title} {changed > 0 && <span class="badge">{changed} set</span>}
            </summary>
            <fieldset class="stack" disabled={!canSave}>
              <SettingFields settings={settings} config={stored.config} edits={edits} onChange={setEdits} />
              {title === "Webhook" && <WebhookSecret project={project} />}
            </fieldset>
          </details>
        );
      })}
      <Problem message={action.error} />
      {canSave && (
        <div class="actions">
          <button type="submit" class="primary" aria-disabled={action.isBusy}>
            Save
          </button>
          <span class="soft" role="status">
            {isEdited ? "Not saved yet" : saved && "Saved. It applies from the next run on."}
          </span>
        </div>
      )}
    </Form>
  );
}
