export function Logo() {
  return (
    <span className="flex items-center gap-2 font-semibold text-[14px] tracking-tight">
      <img src={`${import.meta.env.BASE_URL}icon.svg`} alt="" className="size-5" />
      Helix
    </span>
  );
}
