# What `meson install` puts beside the program. The program prints each of these itself.
data = get_option('datadir')
foreach kind, place : {
  'man': [get_option('mandir') / 'man1', 'tracemine.1'],
  'bash': [data / 'bash-completion/completions', 'tracemine'],
  'zsh': [data / 'zsh/site-functions', '_tracemine'],
  'fish': [data / 'fish/vendor_completions.d', 'tracemine.fish'],
}
  custom_target(
    kind, command: [tracemine, 'manual', kind, '--config', '/dev/null'], capture: true,
    output: place[1], install: true, install_dir: place[0],
  )
endforeach

install_subdir(
  '.', install_dir: data / 'doc/tracemine/docs', exclude_files: 'meson.build', strip_directory: true,
)
install_subdir('../examples', install_dir: data / 'doc/tracemine')
install_data('../README.md', install_dir: data / 'doc/tracemine')
install_data('../LICENSE', install_dir: data / 'doc/tracemine', rename: 'copyright')
