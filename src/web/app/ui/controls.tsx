import type { ComponentChildren, VNode } from "preact";
import { useId, useRef } from "preact/hooks";
import { useAction } from "../loading.ts";
import { Problem } from "./states.tsx";

export function Form({ onSubmit, ...rest }: { onSubmit(): void; class?: string; children: ComponentChildren }): VNode {
  const submit = (event: Event): void => {
    event.preventDefault();
    onSubmit();
  };
  return <form {...rest} onSubmit={submit} autocomplete="off" spellcheck={false} />;
}

interface FieldProps {
  label: string;
  value: string;
  onChange(value: string): void;
  hint?: string;
  placeholder?: string;
  /** Makes it a choice: each value with its name. */
  options?: [string, string][];
  type?: "text" | "number" | "search" | "lines";
  isRequired?: boolean;
}

export function Field({
  label,
  value,
  onChange,
  hint,
  placeholder,
  options,
  type = "text",
  isRequired,
}: FieldProps): VNode {
  const id = useId();
  const shared = {
    id,
    value,
    required: isRequired,
    "aria-describedby": hint && `${id}-hint`,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => onChange(currentTarget.value),
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {options ? (
        <select {...shared}>
          {options.map(([each, name]) => (
            <option key={each} value={each}>
              {name}
            </option>
          ))}
        </select>
      ) : type === "lines" ? (
        <textarea {...shared} rows={2} placeholder={placeholder} />
      ) : (
        <input {...shared} type={type as "text"} placeholder={placeholder} />
      )}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

interface ActionProps {
  label: string;
  work(): Promise<void>;
  class?: string;
}

/** It stays enabled while it works, since a disabled button loses the keyboard's focus. */
export function ActionButton({ label, work, class: look }: ActionProps): VNode {
  const { run, isBusy, error } = useAction();
  // The second half of a double click may land on a button that has just taken the first one's place.
  const click = ({ detail }: MouseEvent): unknown => detail < 2 && run(work);
  return (
    <>
      <button type="button" class={look} aria-disabled={isBusy} onClick={click}>
        {label}
      </button>
      <Problem message={error} />
    </>
  );
}

export function ConfirmButton({
  label,
  work,
  question,
  children,
}: ActionProps & { question: string; children: ComponentChildren }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  return (
    <>
      <button type="button" onClick={() => dialog.current?.showModal()}>
        {label}…
      </button>
      <dialog ref={dialog} aria-labelledby={id}>
        <h2 id={id}>{question}</h2>
        <p>{children}</p>
        <div class="actions">
          <button type="button" onClick={() => dialog.current?.close()}>
            Keep it
          </button>
          <ActionButton label={label} class="danger" work={work} />
        </div>
      </dialog>
    </>
  );
}
